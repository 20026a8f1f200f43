package io.micrometer.core.instrument;

import java.util.function.Supplier;

/** Only the signatures that the manual uses; it cannot be run. */
public interface Gauge {
    static Builder<Supplier<Number>> builder(String name, Supplier<Number> value) {
        throw new UnsupportedOperationException();
    }

    abstract class Builder<T> {
        public abstract Gauge register(MeterRegistry registry);
    }
}
