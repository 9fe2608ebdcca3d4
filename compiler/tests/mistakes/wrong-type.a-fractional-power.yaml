inputs:
  growth: 0.00..9.99
values:
  monthly: round(growth ^ (1 / 12), 6, half_even)
