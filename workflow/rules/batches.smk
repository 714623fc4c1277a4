rule generate:
    """Generate the series of a batch, or read them from a file."""
    input:
        lambda wildcards: PLAN.batches[wildcards.batch].files,
    output:
        series=WORK + "/series.pickle",
    params:
        spec=lambda wildcards: PLAN.generate(wildcards.batch),
    log:
        LOGS + "/generate.log",
    priority: 3
    resources:
        mem_mb=batch_memory,
        runtime=batch_runtime,
    conda:
        "../../environment.yml"
    script:
        "../scripts/generate.py"


rule forecast:
    """Fit one model to each series, and forecast its test part."""
    input:
        series=WORK + "/series.pickle",
    output:
        forecast=WORK + "/forecast_{model}.pickle",
    params:
        spec=lambda wildcards: PLAN.forecast(wildcards.batch, wildcards.model),
    log:
        LOGS + "/forecast_{model}.log",
    resources:
        mem_mb=batch_memory,
        runtime=batch_runtime,
    conda:
        "../../environment.yml"
    script:
        "../scripts/forecast.py"


rule measure_entropy:
    """PE and WPE, beside shuffled copies."""
    input:
        series=WORK + "/series.pickle",
    output:
        entropy=WORK + "/entropy.pickle",
    params:
        spec=lambda wildcards: PLAN.entropy(wildcards.batch),
    log:
        LOGS + "/measure_entropy.log",
    resources:
        mem_mb=batch_memory,
        runtime=batch_runtime,
    conda:
        "../../environment.yml"
    script:
        "../scripts/measure_entropy.py"


rule measure_lyapunov:
    """Two estimates of the exponent. The longest jobs, so they start first."""
    input:
        series=WORK + "/series.pickle",
    output:
        lyapunov=WORK + "/lyapunov.pickle",
    params:
        spec=lambda wildcards: PLAN.lyapunov(wildcards.batch),
    log:
        LOGS + "/measure_lyapunov.log",
    priority: 2
    resources:
        mem_mb=batch_memory,
        runtime=batch_runtime,
    conda:
        "../../environment.yml"
    script:
        "../scripts/measure_lyapunov.py"


rule scan_word_lengths:
    """Entropies over word lengths, delays and series lengths."""
    input:
        series=WORK + "/series.pickle",
    output:
        scan=WORK + "/scan.pickle",
    params:
        spec=lambda wildcards: PLAN.scan(wildcards.batch),
    log:
        LOGS + "/scan_word_lengths.log",
    resources:
        mem_mb=batch_memory,
        runtime=batch_runtime,
    conda:
        "../../environment.yml"
    script:
        "../scripts/scan_word_lengths.py"


rule assess:
    """Score the forecasts on the same points, and judge each series."""
    input:
        series=WORK + "/series.pickle",
        forecasts=forecasts_of,
        entropy=WORK + "/entropy.pickle",
        lyapunov=WORK + "/lyapunov.pickle",
    output:
        rows=WORK + "/rows.pickle",
    params:
        spec=lambda wildcards: PLAN.assess(wildcards.batch),
        models=lambda wildcards: PLAN.batches[wildcards.batch].models,
    log:
        LOGS + "/assess.log",
    priority: 1
    resources:
        mem_mb=batch_memory,
        runtime=batch_runtime,
    conda:
        "../../environment.yml"
    script:
        "../scripts/assess.py"
