package dev.loadproof.model.option;

import dev.loadproof.config.Setting;
import java.math.BigDecimal;

/** The option max-rejects: how many of a load's rows may be set aside, as a count or in percent. */
public record RejectLimit(BigDecimal most, boolean isPercent) {
    public static RejectLimit read(Setting limit) {
        String text = limit.text().strip();
        if (!text.matches("\\d{1,18}|(\\d{1,2}([.]\\d{1,9})?|100([.]0+)?) ?%")) {
            throw limit.mustBe("a number of rows such as 10, or a share of them such as 0.5%");
        }
        return new RejectLimit(new BigDecimal(text.replaceFirst(" ?%", "")), text.endsWith("%"));
    }

    public boolean allows(long rejected, long parsed) {
        BigDecimal rows = isPercent ? most.multiply(BigDecimal.valueOf(parsed)).movePointLeft(2) : most;
        return BigDecimal.valueOf(rejected).compareTo(rows) <= 0;
    }

    @Override
    public String toString() {
        return most.toPlainString() + (isPercent ? "%" : "");
    }
}
