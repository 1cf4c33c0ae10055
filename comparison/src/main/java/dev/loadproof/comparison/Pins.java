package dev.loadproof.comparison;

import dev.loadproof.config.Setting;
import dev.loadproof.model.Pin;
import dev.loadproof.model.Role;
import java.time.Instant;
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

    Pins with(Role role, Pin pin) {
        return role == Role.SOURCE ? new Pins(pin, target, lost) : new Pins(source, pin, lost);
    }

    static Pins read(Setting pins) {
        return new Pins(
                pins.find("source").map(Pins::pinIn).orElse(null),
                pins.find("target").map(Pins::pinIn).orElse(null),
                pins.find("lost").map(Setting::flag).orElse(false));
    }

    private static Pin pinIn(Setting pin) {
        return new Pin(
                pin.textOrNull("queryId"),
                pin.find("time").map(time -> Instant.parse(time.text())).orElse(null),
                pin.required("before").flag());
    }
}
