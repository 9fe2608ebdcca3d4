inputs:
  price: u64
constants:
  cap: 500
  rate: 3
functions:
  fee_on(amount): amount * rate
values:
  fee: fee_on(price)
