package cpuload;

/**
 * The figures of one window. A figure that is unavailable is -1.
 *
 * @param status {@link Status#OK}, or why the window has no figure of its own
 * @param reason the status for people, with the file and error of a failed read. With
 *     {@link Status#OK} it is empty, unless the cgroup's limits could not be read.
 * @param load cores / capacity, from 0 to 1; for the machine, the busy share of its CPUs' time
 * @param cores CPU time used / time elapsed; not clamped
 * @param capacity the cores that the target may use, at most 1 s old
 * @param cpuSeconds the target's CPU time, which never falls, restores included
 * @param windowNanos the time that the figures cover
 * @param limit what sets the capacity
 * @param limitPath the cgroup whose quota or cpuset does; otherwise empty
 * @param quota the tightest quota on the target's cgroup or an ancestor, in cores
 * @param throttled the share of that cgroup's periods in which it hit the quota
 * @param throttledNanos the time for which it was held back, summed over CPUs
 */
public record Reading(Status status, String reason, double load, double cores, double capacity,
        double cpuSeconds, long windowNanos, Limit limit, String limitPath, double quota,
        double throttled, long throttledNanos) {}
