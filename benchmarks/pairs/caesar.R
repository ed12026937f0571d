shift_text <- function(text, k) {
  codes <- utf8ToInt(toupper(text))
  is_letter <- codes >= 65 & codes <= 90
  codes[is_letter] <- (codes[is_letter] - 65 + k) %% 26 + 65
  intToUtf8(codes)
}
secret <- shift_text("Lazy zebras walk at dawn", 7)
print(secret)
print(shift_text(secret, -3))
print(substr(secret, 6, 11))
