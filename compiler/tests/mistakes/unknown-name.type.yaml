inputs:
  amount: decimel
