package dev.loadproof.load;

import dev.loadproof.schemas.events.internal.LoadStatusChanged;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.collections4.map.LRUMap;

/** The latest state of recent loads, which every instance learns from the status topic. */
final class LoadStatuses {
    private final Map<String, LoadSummary> byLoadId = new LRUMap<>(200_000);

    /** A completed load stays completed, whatever a repeated request says. */
    synchronized void note(LoadStatusChanged status) {
        if (Arrays.stream(LoadState.values()).anyMatch(state -> state.name().equals(status.getState()))) {
            byLoadId.merge(
                    status.getLoadId(),
                    LoadSummary.of(status),
                    (known, news) -> known.state() == LoadState.COMPLETED ? known : news);
        }
    }

    synchronized Optional<LoadSummary> find(String loadId) {
        return Optional.ofNullable(byLoadId.get(loadId));
    }
}
