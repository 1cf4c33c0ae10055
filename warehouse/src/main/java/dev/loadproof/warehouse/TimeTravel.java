package dev.loadproof.warehouse;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.model.Pin;
import java.time.Instant;
import java.util.Optional;

/** Reading tables as they were, on an engine that keeps their past. */
public interface TimeTravel {
    /** By the warehouse's own clock. */
    Instant now(Session session);

    /** Asks the warehouse nothing. Empty if the catalog has shown that the relation keeps no past. */
    Optional<Relation> at(Relation relation, Pin pin);

    /** Whether a statement failed because a pinned point is out of reach. */
    boolean isOutOfReach(LoadproofException failure);
}
