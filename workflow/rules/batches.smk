rule generate:
    """Generate the series of a batch, or read them from a file."""
    input:
        lambda wildcards: [ancient(path) for path in PLAN.batches[wildcards.batch].files],  # their content is in `digest`
    output:
        series="results/work/{batch}/series.pickle",
    params:
        task=lambda wildcards: PLAN.generate(wildcards.batch),
        digest=lambda wildcards: PLAN.generate(wildcards.batch).digest,
    log:
        "results/logs/{batch}/generate.log",
    priority: 3
    resources:
        mem_mb=batch_memory,
        runtime=batch_runtime,
    script:
        "../scripts/generate.py"


rule forecast:
    """Fit one model to each series, and forecast its test part. The combination's job has its members too."""
    input:
        series="results/work/{batch}/series.pickle",
    output:
        forecast="results/work/{batch}/forecast_{model}.pickle",
    params:
        task=lambda wildcards: PLAN.forecast(wildcards.batch, wildcards.model),
        digest=lambda wildcards: PLAN.forecast(wildcards.batch, wildcards.model).digest,
    log:
        "results/logs/{batch}/forecast_{model}.log",
    resources:
        mem_mb=batch_memory,
        runtime=batch_runtime,
    script:
        "../scripts/forecast.py"


rule measure_entropy:
    """PE and WPE, beside shuffled copies."""
    input:
        series="results/work/{batch}/series.pickle",
    output:
        entropy="results/work/{batch}/entropy.pickle",
    params:
        task=lambda wildcards: PLAN.entropy(wildcards.batch),
        digest=lambda wildcards: PLAN.entropy(wildcards.batch).digest,
    log:
        "results/logs/{batch}/measure_entropy.log",
    resources:
        mem_mb=batch_memory,
        runtime=batch_runtime,
    script:
        "../scripts/measure_entropy.py"


rule measure_lyapunov:
    """Two estimates of the exponent. The longest jobs, so they start first."""
    input:
        series="results/work/{batch}/series.pickle",
    output:
        lyapunov="results/work/{batch}/lyapunov.pickle",
    params:
        digest=lambda wildcards: PLAN.lyapunov(wildcards.batch).digest,
    log:
        "results/logs/{batch}/measure_lyapunov.log",
    priority: 2
    resources:
        mem_mb=batch_memory,
        runtime=batch_runtime,
    script:
        "../scripts/measure_lyapunov.py"


rule scan_word_lengths:
    """Entropies over word lengths, delays and series lengths."""
    input:
        series="results/work/{batch}/series.pickle",
    output:
        scan="results/work/{batch}/scan.pickle",
    params:
        task=lambda wildcards: PLAN.scan(wildcards.batch),
        digest=lambda wildcards: PLAN.scan(wildcards.batch).digest,
    log:
        "results/logs/{batch}/scan_word_lengths.log",
    resources:
        mem_mb=batch_memory,
        runtime=batch_runtime,
    script:
        "../scripts/scan_word_lengths.py"


rule follow_leads:
    """The error of a few series at each lead."""
    input:
        series="results/work/{batch}/series.pickle",
    output:
        leads="results/work/{batch}/leads.pickle",
    params:
        task=lambda wildcards: PLAN.leads(wildcards.batch),
        digest=lambda wildcards: PLAN.leads(wildcards.batch).digest,
    log:
        "results/logs/{batch}/follow_leads.log",
    resources:
        mem_mb=batch_memory,
        runtime=batch_runtime,
    script:
        "../scripts/follow_leads.py"


rule assess:
    """Score the forecasts on the same points, and judge each series."""
    input:
        series="results/work/{batch}/series.pickle",
        forecasts=forecasts_of,
        entropy="results/work/{batch}/entropy.pickle",
        lyapunov="results/work/{batch}/lyapunov.pickle",
    output:
        rows="results/work/{batch}/rows.pickle",
    params:
        task=lambda wildcards: PLAN.assess(wildcards.batch),
        digest=lambda wildcards: PLAN.assess(wildcards.batch).digest,
    log:
        "results/logs/{batch}/assess.log",
    priority: 1
    resources:
        mem_mb=batch_memory,
        runtime=batch_runtime,
    script:
        "../scripts/assess.py"
