package dev.loadproof.model;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The points in time at which the two sides are read, where their engines keep the past.
 *
 * @param lost whether there were pins that turned out to be out of reach
 */
public record Pins(@Nullable Pin source, @Nullable Pin target, boolean lost) {
    static final Pins NONE = new Pins(null, null, false);
    static final Pins LOST = new Pins(null, null, true);

    public Optional<Pin> of(Role role) {
        return Optional.ofNullable(role == Role.SOURCE ? source : target);
    }

    /** Not every statement can anchor time travel, so its time is tried before the pins are given up. */
    Pins loosened() {
        Pins byTime = new Pins(byTime(source), byTime(target), lost);
        return byTime.equals(this) ? LOST : byTime;
    }

    private static @Nullable Pin byTime(@Nullable Pin pin) {
        return pin == null || pin.time() == null ? pin : new Pin(null, pin.time(), pin.before());
    }

    Pins with(Role role, Pin pin) {
        return role == Role.SOURCE ? new Pins(pin, target, lost) : new Pins(source, pin, lost);
    }
}
