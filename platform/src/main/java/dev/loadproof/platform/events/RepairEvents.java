package dev.loadproof.platform.events;

import dev.loadproof.config.Json;
import dev.loadproof.model.run.RunRequest;
import dev.loadproof.schemas.events.internal.RepairRequested;

/** The request for a repair, to and from its event. It is written as that for a run, whose id is the repair's. */
public final class RepairEvents {

    private RepairEvents() {}

    public static RepairRequested of(RunRequest request) {
        return new RepairRequested(
                request.runId(),
                request.requestedAt(),
                request.pair(),
                request.source(),
                request.target(),
                Json.write(request.options()));
    }

    public static RunRequest in(RepairRequested event) {
        return new RunRequest(
                event.getRepairId(),
                event.getRequestedAt(),
                event.getPair(),
                event.getSource(),
                event.getTarget(),
                Json.readObject(event.getOptions()));
    }
}
