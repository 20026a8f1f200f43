package org.crac;

public abstract class Context<R extends Resource> {
    public abstract void register(R resource);
}
