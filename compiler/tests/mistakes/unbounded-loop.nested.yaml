functions:
  row(a): sum(a * b for b in 1..100000)
values:
  total: sum(row(a) for a in 1..100000)
