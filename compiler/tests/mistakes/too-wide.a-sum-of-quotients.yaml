inputs:
  prices: list of 1..1000000
values:
  units: floor(sum(100 / price for price in prices), 4)
