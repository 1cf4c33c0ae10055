package dev.loadproof.model.option;

import dev.loadproof.config.Setting;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The partitions whose rows are compared: so many, spread evenly, or those of a list. */
public record Sample(int count, List<@Nullable String> listed) {
    public static Sample read(Setting sample) {
        return sample.plain() instanceof List
                ? new Sample(
                        0,
                        sample.items().stream()
                                .map(value -> value.isNull() ? null : value.text())
                                .toList())
                : new Sample(sample.integer(1, 1000), List.of());
    }
}
