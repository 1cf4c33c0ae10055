package dev.loadproof.load.change;

import dev.loadproof.configuration.Config;
import dev.loadproof.load.table.Target;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.ledger.Ledger;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import java.util.ArrayList;
import java.util.List;

/** The option snapshots: copies of a table's last states, on an engine without time travel. */
final class KeptSnapshots {
    private final Writer writer;
    private final Ledger ledger;
    private final Target target;
    private final int most;
    private final List<Long> kept;

    KeptSnapshots(Writer writer, Ledger ledger, Target target, Config config) {
        this.writer = writer;
        this.ledger = ledger;
        this.target = target;
        kept = new ArrayList<>(ledger.states(target.listing()));
        most = writer.session().engine().timeTravel().isPresent()
                ? 0
                : config.optionsOf(target.table()).stream()
                        .mapToInt(options -> options.get(TableOption.SNAPSHOTS))
                        .max()
                        .orElse(0);
    }
    /** The number of the state that a load begins from: the last one kept, unless something else has changed the table since. */
    long before(long sequence) {
        if (most == 0 || !target.exists()) {
            return 0;
        }
        if (kept.isEmpty()
                || !fingerprintOf(ledger.state(kept.get(kept.size() - 1))).equals(fingerprintOf(target.table()))) {
            keep(2 * sequence - 1);
        }
        return kept.get(kept.size() - 1);
    }
    /** Snapshots stay when the option is gone, since a command may simply have been run without the configuration. */
    void after(long sequence) {
        if (most > 0) {
            keep(2 * sequence);
            kept.subList(0, Math.max(0, kept.size() - most))
                    .forEach(number -> writer.tables().drop(ledger.state(number)));
        }
    }

    private void keep(long number) {
        writer.tables().createCopy(ledger.state(number), target.table());
        kept.add(number);
    }

    private String fingerprintOf(TableReference table) {
        List<Column> columns = writer.session().describe(table).columns();
        return columns.stream()
                        .map(column -> column.name() + " " + column.type())
                        .toList()
                + TableHash.of(writer, table, columns);
    }
}
