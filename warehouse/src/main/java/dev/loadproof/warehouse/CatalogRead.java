package dev.loadproof.warehouse;

import dev.loadproof.model.reference.TableReference;
import java.time.Duration;
import java.time.Instant;

/** What a load has read of the catalog and has not changed, so that a proof in the same command need not read it again. */
public record CatalogRead(Listing listing, TableReference table, Relation relation, Instant readAt) {
    private static final Duration TRUSTED_FOR = Duration.ofMinutes(1);

    /** Only for connections that are closed after the proof, since they answer from it until then. */
    public void reuse() {
        if (readAt.plus(TRUSTED_FOR).isAfter(Instant.now())) {
            relation.warehouse().reuse(this);
        }
    }
}
