package dev.loadproof.comparison.repair;

import java.io.PrintWriter;
import dev.loadproof.warehouse.repair.RepairSql;
/** The text of a repair, as it is written. */
record Script(PrintWriter out) {

    void statement(String sql) {
        out.append(sql).append(";\n");
    }

    void comment(String text) {
        out.append(commentOf(text));
    }

    void paragraph(String title) {
        out.append('\n').append(commentOf(title));
    }

    /** A name or a value must not end the comment, nor pass for a client's variable or the end of a statement. */
    static String commentOf(String text) {
        return "-- " + text.replaceAll("[\\p{Cntrl}\\p{Cs}\\v]+|<(?=%)|&(?=[\\w{])", " ").replace(';', ',') + "\n";
    }

    /** Fails, and so ends the transaction, if there are such rows. A cast is the one way to fail that every engine has. */
    void failIfAny(String rows, String message, RepairSql sql) {
        statement("SELECT CAST(CASE WHEN count(*) = 0 THEN '0' ELSE " + sql.literal(message) + " END AS INTEGER) AS problems FROM " + rows);
    }
}
