inputs:
  fees: list of u64
values:
  first_fee: fees[0]
