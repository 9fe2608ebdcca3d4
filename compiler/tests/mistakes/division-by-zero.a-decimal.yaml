inputs:
  rate: 0.00..9.99
values:
  years: floor(72 / rate)
