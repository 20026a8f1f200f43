import cpuload.CpuLoad;

/** A user's program. It fails unless it gets a figure. */
public class User {
    public static void main(String[] arguments) {
        double load = CpuLoad.getProcessCpuLoad();
        System.out.println(load + " " + CpuLoad.unavailableReason());
        System.exit(load >= 0 && load <= 1 ? 0 : 1);
    }
}
