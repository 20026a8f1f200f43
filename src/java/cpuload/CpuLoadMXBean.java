package cpuload;

import java.util.Map;

/**
 * The figures for JMX tools and exporters; see {@link CpuLoad#registerMXBean()}.
 *
 * <p>Each attribute covers the time since it was last read, and disturbs no other attribute, getter
 * or sampler.
 */
public interface CpuLoadMXBean {
    /** The bean's object name. */
    String NAME = "cpuload:type=CpuLoad";

    /**
     * As {@link CpuLoad#getProcessCpuLoad()}.
     *
     * @return a load from 0 to 1, or -1
     */
    double getProcessCpuLoad();

    /**
     * As {@link CpuLoad#getCpuLoad()}.
     *
     * @return a load from 0 to 1, or -1
     */
    double getCpuLoad();

    /**
     * As {@link CpuLoad#getProcessCpuTime()}.
     *
     * @return nanoseconds, or -1
     */
    long getProcessCpuTime();

    /**
     * Samples this process, with its capacity and throttling.
     *
     * @return figures that all cover one window
     */
    Reading getProcess();

    /**
     * Counts the windows that gave no figure, over every sampler and getter in this process.
     *
     * @return a count for each cause that has occurred
     */
    Map<Status, Long> getDiscardedWindows();
}
