# A small study that reaches every rule: snakemake --cores all --configfile examples/quick.yaml
length: 2400
word_length: 4

experiments:
  quick:
    signals:
      cosine:
      white_noise:
      ar:
      random_walk:
      logistic:
      lorenz:
      regimes:
      co2:
      sine_ar:
      henon_a: {system: henon, parameters: {a: {from: 1, to: 1.4, steps: 5}}}
      noisy_tones: {system: tones, noise: {from: 0.01, to: 1, steps: 5, scale: log}}

processor_traces: {runs: 1, models: [random_walk, naive, arima, lma]}
public_series: {per_collection: 10}
word_length_scan: {word_lengths: [3, 4, 5], delays: [1, 2], lengths: [100, 600, 2400, 12000]}
box_jenkins: true
