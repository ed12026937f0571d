limit <- 120
is_prime <- rep(TRUE, limit)
is_prime[1] <- FALSE
for (i in 2:floor(sqrt(limit))) {
  if (is_prime[i]) is_prime[seq(i * i, limit, by = i)] <- FALSE
}
primes <- which(is_prime)
print(length(primes))
print(sum(primes))
print(tail(primes, 5))
print(sum(diff(primes) == 2))
