package rigbay.cli.doctor.steering;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import rigbay.api.Device;
import rigbay.cli.doctor.steering.Finding.Result;

/**
 * Compares what runtimes list in a job with its lease. Pure.
 *
 * @param outside what they list outside any job, which shows whose the card is, and who obeys masks
 * @param environment the job's
 */
record JobJudge(
    CardIdentifier identifier,
    List<Listing> outside,
    Optional<Device> leased,
    Map<String, String> environment) {

  List<Finding> judge(List<Listing> inside) {
    List<Listing> all = new ArrayList<>(inside);
    for (Listing before : outside) {
      // Some drivers withdraw their platform when a mask leaves it no device.
      if (!before.broke()
          && namesakes(all, before).isEmpty()
          && inside.stream()
              .noneMatch(each -> each.broke() && each.runtime() == before.runtime())) {
        all.add(before.withError(""));
      }
    }
    return all.stream().map(listing -> judge(listing, all)).toList();
  }

  private Finding judge(Listing listing, List<Listing> inside) {
    if (listing.broke()) {
      return new Finding(listing, Result.FAILED, listing.error());
    }
    List<ListedDevice> cards = identifier.cards(listing);
    String sees = listing.error().isEmpty() ? "sees " + names(listing, cards) : listing.error();
    Optional<ListedDevice> own = cards.stream().filter(card -> isLeased(listing, card)).findFirst();
    if (leased.isPresent()
        && own.isEmpty()
        && cards.size() == 1
        && identifier.candidates(listing, cards.get(0)).isEmpty()
        && !CardIdentifier.isIdentified(listing, cards.get(0))) {
      return new Finding(listing, Result.UNKNOWN, sees + ", and gives no identity for it");
    } else if (cards.size() > (own.isPresent() ? 1 : 0)) {
      return seesOthers(listing, sees);
    } else if (listsLeased(namesakes(outside, listing))
        && !listsLeased(namesakes(inside, listing))) {
      return new Finding(listing, Result.WRONG, sees + ", though it lists the card outside a job");
    } else if (!listing.error().isEmpty()) {
      return new Finding(listing, Result.UNKNOWN, sees);
    } else if (own.isEmpty()) {
      return new Finding(listing, Result.EXACT, sees);
    } else if (isHoudinis(listing) && !houdinisPick(listing).equals(own)) {
      return new Finding(listing, Result.WRONG, sees + ", but " + houdinisWords(listing));
    }
    return unlessInDoubt(new Finding(listing, Result.EXACT, sees), own.get());
  }

  private Finding seesOthers(Listing listing, String sees) {
    if (namesakes(outside, listing).stream()
        .noneMatch(before -> before.devices().equals(listing.devices()))) {
      return new Finding(listing, Result.WRONG, sees + ", which is not the lease");
    } else if (listing.runtime() != GpuRuntime.OPENCL) {
      Result result = listing.runtime() == GpuRuntime.VULKAN ? Result.UNMASKED : Result.WRONG;
      return new Finding(listing, result, sees + ": no mask reaches it");
    }
    String ignores = sees + ": this driver ignores masks";
    if (!isHoudinis(listing)) {
      return new Finding(
          listing, Result.POINTED, ignores + ", but Houdini's variables point away from it");
    }
    Optional<ListedDevice> pick = houdinisPick(listing).filter(card -> isLeased(listing, card));
    return pick.isEmpty()
        ? new Finding(listing, Result.WRONG, ignores + ", and " + houdinisWords(listing))
        : unlessInDoubt(
            new Finding(listing, Result.POINTED, ignores + ", but " + houdinisWords(listing)),
            pick.get());
  }

  private Finding unlessInDoubt(Finding finding, ListedDevice card) {
    List<Device> candidates = identifier.candidates(finding.listing(), card);
    if (candidates.size() <= 1) {
      return finding;
    }
    String names = candidates.stream().map(Device::name).collect(Collectors.joining(" or "));
    return new Finding(
        finding.listing(), Result.UNKNOWN, finding.words() + ", which may be " + names);
  }

  /** Returns whether Houdini may take a card of this platform, as of any if it finds no vendor. */
  private boolean isHoudinis(Listing listing) {
    return listing.runtime() == GpuRuntime.OPENCL
        && (isOfHoudinisVendor(listing) || outside.stream().noneMatch(this::isOfHoudinisVendor))
        && identifier.cards(listing).stream().anyMatch(this::isOfHoudinisType);
  }

  private boolean isOfHoudinisVendor(Listing listing) {
    String vendor = houdinis("VENDOR", "").toLowerCase(Locale.ROOT);
    return listing.runtime() == GpuRuntime.OPENCL
        && listing.vendor().toLowerCase(Locale.ROOT).contains(vendor);
  }

  private Optional<ListedDevice> houdinisPick(Listing listing) {
    String number = houdinis("DEVICENUMBER", "0");
    return number.matches("\\d{1,9}")
        ? listing.devices().stream()
            .filter(this::isOfHoudinisType)
            .skip(Integer.parseInt(number))
            .findFirst()
        : Optional.empty();
  }

  private String houdinisWords(Listing listing) {
    return "Houdini's variables point at "
        + names(listing, houdinisPick(listing).stream().toList());
  }

  private boolean isOfHoudinisType(ListedDevice device) {
    return device.type().equals(houdinis("DEVICETYPE", ListedDevice.GPU));
  }

  private String houdinis(String variable, String otherwise) {
    String value = environment.getOrDefault("HOUDINI_OCL_" + variable, "");
    return value.isEmpty() ? otherwise : value;
  }

  private boolean isLeased(Listing listing, ListedDevice card) {
    return leased.isPresent() && CardIdentifier.mayBe(listing, card, leased.get());
  }

  private boolean listsLeased(List<Listing> listings) {
    return listings.stream()
        .anyMatch(each -> identifier.cards(each).stream().anyMatch(card -> isLeased(each, card)));
  }

  private String names(Listing listing, List<ListedDevice> cards) {
    return cards.isEmpty()
        ? "no card"
        : cards.stream()
            .map(card -> identifier.name(listing, card))
            .collect(Collectors.joining(", "));
  }

  /** A vendor can have several platforms of one name, and masks change their order. */
  private static List<Listing> namesakes(List<Listing> listings, Listing listing) {
    return listings.stream().filter(each -> each.title().equals(listing.title())).toList();
  }
}
