use: [token2022]
