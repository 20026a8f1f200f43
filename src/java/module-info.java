/**
 * CPU load for Linux that stays right across checkpoint and restore. Start at
 * {@link cpuload.CpuLoad}.
 */
module cpuload {
    requires java.management;

    exports cpuload;
}
