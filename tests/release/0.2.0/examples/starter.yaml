# A small study to start from: `predictability run` takes about a minute. Every key is described in docs/config.md.
# A number may also be a list, [1, 2, 3], or a range, {from: 0.01, to: 1, steps: 5, scale: log}.
# Lists and ranges combine as a grid.
format: 1
seed: 2014

# These apply to every series. An experiment, a signal or a file may set its own.
length: 2400         # 100 values for each of the 4! patterns
word_length: 4
train_fraction: 0.9  # the rest is forecast one step ahead
models: [random_walk, naive, arima, lma, ar, local_linear]  # the paper's four come first

experiments:
  references:
    signals:
      cosine: {noise: 0.1}
      white_noise:
      ar:
      random_walk:
      henon:
      lorenz:
      logistic_r: {system: logistic, parameters: {r: {from: 3.5, to: 4, steps: 6}}}

# Your own files, relative to this one. They are read as `predictability assess` reads them.
# data:
#   sales: {path: sales.csv, time: month, values: [units], forecast: [plan]}

# More sections of the report. In a folder without a config, `predictability run` makes the whole replication.
# processor_traces: traces.parquet  # from `predictability record`; `true` takes the package's own
# public_series: true
# word_length_scan: {}
# box_jenkins: true
