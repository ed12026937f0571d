# Upper confidence bound: each round, show the ad whose reward could plausibly be the highest.

dataset = read.csv('Ads_CTR_Optimisation.csv')

N = 10000
d = 10
ads_selected = integer(0)
numbers_of_selections = integer(d)
sums_of_rewards = numeric(d)
total_reward = 0

for (n in 1:N) {
  ad = 0
  max_upper_bound = 0
  for (i in 1:d) {
    if (numbers_of_selections[i] > 0) {
      average_reward = sums_of_rewards[i] / numbers_of_selections[i]
      delta_i = sqrt(3/2 * log(n) / numbers_of_selections[i])
      upper_bound = average_reward + delta_i
    } else {
      # Nothing is known about this ad yet, so it goes ahead of every ad that has been shown.
      upper_bound = Inf
    }
    # Strictly above: of equal bounds, the first wins.
    if (upper_bound > max_upper_bound) {
      max_upper_bound = upper_bound
      ad = i
    }
  }
  ads_selected = append(ads_selected, ad)
  numbers_of_selections[ad] = numbers_of_selections[ad] + 1
  reward = dataset[n, ad]
  sums_of_rewards[ad] = sums_of_rewards[ad] + reward
  total_reward = total_reward + reward
}

hist(ads_selected, breaks = 0:d + 0.5, main = 'Upper confidence bound', xlab = 'Ad', ylab = 'Rounds')
