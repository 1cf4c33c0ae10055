package dev.loadproof.warehouse.load;

import dev.loadproof.warehouse.Engine;
import dev.loadproof.warehouse.repair.RepairSql;

/** An engine that files can be loaded into, and that repairs are written for. */
public interface WritableEngine extends Engine {
    Writer writer(Statements sql);

    RepairSql repairs();
}
