inputs: {side: [buy, sell], sell: text}
values:
  selling: side == sell
