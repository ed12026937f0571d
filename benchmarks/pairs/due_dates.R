issued <- as.Date(c("2024-01-15", "2024-02-27", "2024-06-30", "2024-12-09"))
paid <- as.Date(c("2024-02-20", "2024-03-11", "2024-08-14", "2025-01-08"))
due <- issued + 30
due
late <- as.numeric(paid - due)
late
sum(pmax(late, 0)) * 2.5
format(max(paid) + 14, "%d/%m/%Y")
