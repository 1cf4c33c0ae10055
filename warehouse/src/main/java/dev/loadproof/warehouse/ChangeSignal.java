package dev.loadproof.warehouse;

import dev.loadproof.model.reference.TableReference;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A cheap sign that a table may have changed. It can be late or move for nothing, so it starts checks and proves nothing. */
public interface ChangeSignal {
    /** A listing in which the reference can be resolved, at no more cost than the signal. */
    default Listing list(Session session, TableReference reference) {
        return session.listing(reference.database());
    }

    /** For each resolved table a text that is different after a change. A table that gives no signal is left out. */
    Map<TableReference, String> tokensOf(Session session, List<TableReference> tables);

    /** Why a table may be left out. */
    String gaps();

    /** For a signal that can be late: a text that stays the same exactly as long as nothing at all is committed. */
    default Optional<String> lastCommit(Session session) {
        return Optional.empty();
    }
}
