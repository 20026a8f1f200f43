package io.micrometer.core.instrument;

public abstract class MeterRegistry {}
