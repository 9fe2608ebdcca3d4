inputs:
  rates: list of u64
values:
  product:
    start: {total: 1}
    for: rate in rates
    next: {total: total * rate}
