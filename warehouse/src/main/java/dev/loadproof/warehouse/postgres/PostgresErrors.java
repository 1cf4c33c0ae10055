package dev.loadproof.warehouse.postgres;

import java.sql.SQLException;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

final class PostgresErrors {
    private PostgresErrors() {}

    /** The server's main sentence alone: its details quote whole rows. */
    static String textOf(SQLException failure) {
        ServerErrorMessage fromServer = failure instanceof PSQLException driver ? driver.getServerErrorMessage() : null;
        return String.valueOf(fromServer == null ? failure.getMessage() : fromServer.getMessage());
    }
}
