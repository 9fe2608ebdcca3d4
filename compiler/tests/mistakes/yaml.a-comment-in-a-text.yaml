inputs:
  number: u64 #the invoice
values:
  title:
    text: Invoice #{number}
