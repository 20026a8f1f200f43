package cpuload;

import java.lang.management.ManagementFactory;
import java.util.EnumMap;
import java.util.Map;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.ObjectName;

/** The only class that needs java.management, which a trimmed runtime may lack. */
final class Bean implements CpuLoadMXBean {
    // Tools read attributes one by one, so a shared sampler would give the later ones tiny windows.
    private final Sampler processLoad = Sampler.ofProcess();
    private final Sampler environmentLoad = Sampler.ofEnvironment();
    private final Sampler process = Sampler.ofProcess();

    void register() {
        try {
            ManagementFactory.getPlatformMBeanServer().registerMBean(this, new ObjectName(NAME));
        } catch (InstanceAlreadyExistsException e) {
            // That one describes the same process.
        } catch (JMException e) {
            throw new IllegalStateException("cannot register " + NAME, e);
        }
    }

    void reset() {
        processLoad.reset();
        environmentLoad.reset();
        process.reset();
    }

    @Override
    public double getProcessCpuLoad() {
        return processLoad.sample().load();
    }

    @Override
    public double getCpuLoad() {
        return environmentLoad.sample().load();
    }

    @Override
    public long getProcessCpuTime() {
        return CpuLoad.getProcessCpuTime();
    }

    @Override
    public Reading getProcess() {
        return process.sample();
    }

    @Override
    public Map<Status, Long> getDiscardedWindows() {
        Map<Status, Long> counts = new EnumMap<>(Status.class);
        for (Status status : Status.values()) {
            long count = Native.LOADED ? Native.discardedWindows(status.ordinal()) : 0;
            if (count > 0) {
                counts.put(status, count);
            }
        }
        return counts;
    }
}
