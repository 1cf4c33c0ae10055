package dev.loadproof.cli;

import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.core.importer.Location;

/** The architecture's rules are for the product, not for its tests or their kit. */
final class WithoutTests implements ImportOption {
    @Override
    public boolean includes(Location location) {
        return Predefined.DO_NOT_INCLUDE_TESTS.includes(location) && !location.contains("dev/loadproof/testkit/");
    }
}
