inputs:
  price: u64
values:
  capped: min(price, 50,000)
  floored: max(price, 0,50)
  grouped: "[1,500.00, price]"
  fine: "[max(price,5), min(1,2,price), min(price, 50, 100)]"
