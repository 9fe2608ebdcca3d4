inputs:
  price: u64
constants:
  fine: [1,2,3]
  limits: [10,000]
values:
  capped: min(price, limits[0], fine[0])
