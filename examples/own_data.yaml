# Your files beside generated series of the same length. Paths are relative to this file.
word_length: 3
length: 600

data:
  sales: data/sales.csv
  counts: {path: data/counts.csv, train_fraction: 0.8}
  shop: {path: data/shop.csv, values: sales, known: [promotion, price], holidays: DE-HE}

experiments:
  references:
    signals: [white_noise, ar, random_walk, logistic]
