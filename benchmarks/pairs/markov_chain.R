counts <- rbind(c(18, 4, 3), c(6, 10, 5), c(2, 7, 12))
P <- counts / rowSums(counts)
state <- c(1, 0, 0)
for (step in 1:6) {
  state <- as.vector(state %*% P)
}
round(state, 4)
payoff <- c(120, 45, -30)
sum(state * payoff)
apply(P, 2, max)
