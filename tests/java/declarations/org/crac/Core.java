package org.crac;

/** Only the signatures that the manual uses; it cannot be run. */
public class Core {
    public static Context<Resource> getGlobalContext() {
        throw new UnsupportedOperationException();
    }
}
