package rigbay.core.schedule;

import static java.util.Collections.frequency;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rigbay.api.Condition;
import rigbay.api.Device;
import rigbay.api.Need;
import rigbay.api.Problem;
import rigbay.api.Profile;
import rigbay.api.Request;
import rigbay.core.model.Criterion;
import rigbay.core.model.Inventory;
import rigbay.core.model.LeasableDevice;
import rigbay.spi.Resource;

/** Which devices of an inventory would do for a request, whether or not they are free. Pure. */
public final class Candidates {
  private static final int MOST_LINES = 40;

  /** Long enough for a driver that has listed too little once to be asked again. */
  private static final Duration ABSENCE = Duration.ofMinutes(2);

  private final Request request;
  private final Inventory inventory;
  private final List<LeasableDevice> leasables;

  /**
   * The keys of cards that the request has waited for, and since when no driver has listed each.
   */
  private final Map<List<String>, Instant> absent;

  private final List<String> tags = new ArrayList<>();
  private final List<List<Criterion>> criteria = new ArrayList<>();
  private final List<BitSet> fits = new ArrayList<>();
  private final BitSet usable = new BitSet();

  /**
   * For each need, the integrated devices that it has not asked for, and takes only as a last
   * resort.
   */
  private final List<BitSet> lastResorts = new ArrayList<>();

  private @Nullable Closeness closeness;
  private @Nullable Object shape;
  private Predicate<LeasableDevice> busy = device -> false;

  /**
   * Matches a request against an inventory.
   *
   * @throws IllegalArgumentException if a condition makes no sense
   */
  public Candidates(Request request, Inventory inventory) {
    this(request, inventory, inventory.devices(), Map.of());
  }

  private Candidates(
      Request request,
      Inventory inventory,
      List<LeasableDevice> devices,
      Map<List<String>, Instant> absent) {
    this.absent = absent;
    this.request = request;
    this.inventory = inventory;
    this.leasables = new ArrayList<>(devices);
    request.tags().forEach(tag -> tags.add(inventory.tagNames().getOrDefault(tag, tag)));
    leasables.sort(new DeviceOrder(inventory.types().resources()));
    for (Need need : request.needs()) {
      List<Resource> resources = inventory.types().resources().get(need.type());
      List<Criterion> own = new ArrayList<>();
      for (Condition condition : resources == null ? List.<Condition>of() : need.conditions()) {
        own.add(Criterion.of(condition, need.type(), requireNonNull(resources)));
      }
      var fit = new BitSet();
      for (int i = 0; i < leasables.size() && need.preferred() > 0; i++) {
        fit.set(
            i,
            leasables.get(i).device().type().equals(need.type())
                && accepts(leasables.get(i), own)
                && isOfUse(leasables.get(i).device()));
      }
      BitSet lastResort = lastResort(fit, own);
      if (need.minimum() == Need.ALL && !lastResort.equals(fit)) {
        fit.andNot(lastResort);
        lastResort.clear();
      }
      criteria.add(own);
      fits.add(fit);
      usable.or(fit);
      lastResorts.add(lastResort);
    }
  }

  /** Matches the request against a later inventory. A card that has just gone counts as busy. */
  public Candidates in(Inventory later) {
    List<LeasableDevice> devices = new ArrayList<>(later.devices());
    Map<List<String>, Instant> gone = new HashMap<>();
    Instant now = later.hardware().time();
    for (LeasableDevice card : usable()) {
      Instant since = absent.getOrDefault(card.id().keys(), now);
      if (later.types().isCard(card.device())
          && LeasableDevice.find(card.id().unshared(), later.hardware().devices()).isEmpty()
          && now.isBefore(since.plus(ABSENCE))) {
        devices.add(card);
        gone.put(card.id().keys(), since);
      }
    }
    return new Candidates(request, later, devices, gone);
  }

  boolean isAbsent(LeasableDevice device) {
    return absent.containsKey(device.id().keys());
  }

  private BitSet lastResort(BitSet fit, List<Criterion> own) {
    var integrated = new BitSet();
    if (own.stream().anyMatch(Criterion.Integration.class::isInstance)) {
      return integrated;
    }
    for (int i = fit.nextSetBit(0); i >= 0; i = fit.nextSetBit(i + 1)) {
      integrated.set(i, leasables.get(i).device().integrated());
    }
    return integrated;
  }

  public Inventory inventory() {
    return inventory;
  }

  Request request() {
    return request;
  }

  /** Returns a key that two requests share only if, in any state, both can be met or neither. */
  public Object shape() {
    if (shape == null) {
      shape = describeShape();
    }
    return shape;
  }

  private Object describeShape() {
    List<Object> shape =
        new ArrayList<>(
            List.of(
                request.priority(),
                request.includesQuarantined(),
                fits,
                lastResorts,
                absent.keySet()));
    request.needs().forEach(need -> shape.add(need.minimum()));
    // Two requesters may be offered different devices.
    usable.stream().forEach(i -> shape.add(leasables.get(i).id()));
    return shape;
  }

  @SuppressWarnings(
      "ReferenceEquality") // Comparing the contents would cost as much as new candidates.
  public boolean isFor(Inventory other) {
    return inventory == other;
  }

  /** Returns the devices that some need could use, best first. */
  List<LeasableDevice> usable() {
    return select(List.of(usable));
  }

  /** Returns the devices that the request is worth waiting for, of those in service. */
  List<LeasableDevice> awaited(Predicate<LeasableDevice> inService) {
    List<BitSet> discrete = new ArrayList<>();
    for (int n = 0; n < fits.size(); n++) {
      discrete.add(withoutLastResort(n));
    }
    return discrete.equals(fits)
            || Allocator.assign(needs(inService), discrete, i -> inService.test(leasables.get(i)))
                .isEmpty()
        ? usable()
        : select(discrete);
  }

  /** Returns whether the request may get several devices, and there is a choice of which. */
  public boolean choosesSeveral() {
    long wanted = request.needs().stream().mapToLong(Need::preferred).sum();
    return wanted > 1 && usable.cardinality() > wanted;
  }

  /**
   * Lets these groups of device names, the closest first, decide between devices that are alike.
   */
  public void preferClose(List<Set<String>> groups) {
    if (!groups.isEmpty()) {
      closeness = new Closeness(leasables, new DeviceOrder(inventory.types().resources()), groups);
    }
  }

  /** Returns whether more of the devices that it would wait for are free than it takes. */
  public boolean hasChoice(Predicate<LeasableDevice> free) {
    long wanted = request.needs().stream().mapToLong(Need::preferred).sum();
    return awaited(device -> true).stream().filter(free).skip(wanted).findFirst().isPresent();
  }

  /** Has the devices go last that are at work although nobody holds them. */
  public void avoid(Predicate<LeasableDevice> atWork) {
    busy = atWork;
  }

  boolean isBusy(LeasableDevice device) {
    return busy.test(device);
  }

  /** Returns the best devices that meet the request, if none were busy. */
  Optional<List<LeasableDevice>> pick(Predicate<LeasableDevice> inService) {
    return choose(i -> inService.test(leasables.get(i)), inService);
  }

  /**
   * Returns the best devices that meet the request, of those available. An integrated one does not
   * stand in for a discrete one that is only busy.
   */
  Optional<List<LeasableDevice>> pick(
      Predicate<LeasableDevice> available, Predicate<LeasableDevice> inService) {
    return choose(i -> !isAbsent(leasables.get(i)) && available.test(leasables.get(i)), inService);
  }

  private Optional<List<LeasableDevice>> choose(
      IntPredicate free, Predicate<LeasableDevice> inService) {
    List<BitSet> now = new ArrayList<>(fits);
    for (int n = 0; n < fits.size(); n++) {
      BitSet discrete = lastResorts.get(n).isEmpty() ? new BitSet() : withoutLastResort(n);
      for (int i = discrete.nextSetBit(0); i >= 0; i = discrete.nextSetBit(i + 1)) {
        if (!free.test(i) && inService.test(leasables.get(i))) {
          now.set(n, discrete);
        }
      }
    }
    List<Need> needs = needs(inService);
    Optional<List<BitSet>> best = Allocator.assign(needs, now, free);

    if (best.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        select(closeness == null ? best.get() : closeness.improve(needs, now, free, best.get())));
  }

  /** Says why the request can never be met, given why each device is out of service, if it is. */
  String refusal(Function<LeasableDevice, Optional<String>> outOfService) {
    return String.format("no device can ever fit %s:%s", request, reasons(outOfService));
  }

  /** Returns a line for each device of the request's types, and for each problem. */
  String reasons(Function<LeasableDevice, Optional<String>> outOfService) {
    Set<String> lines = new LinkedHashSet<>();
    for (int n = 0; n < request.needs().size(); n++) {
      Need need = request.needs().get(n);
      List<Criterion> own = criteria.get(n);
      List<LeasableDevice> ofType = new ArrayList<>(inventory.devices());
      ofType.removeIf(other -> !other.device().type().equals(need.type()));
      if (ofType.isEmpty() && need.minimum() > 0) {
        lines.add(absence(need.type()));
      }
      List<String> hidden = inventory.hidden().getOrDefault(need.type(), List.of());
      for (String reason : hidden) {
        lines.add(frequency(hidden, reason) + " " + need.type() + " hidden: " + reason);
      }
      for (LeasableDevice leasable : ofType) {
        Optional<String> why = objection(leasable, own).or(() -> outOfService.apply(leasable));
        lines.add(leasable.device().name() + ": " + why.orElse("fits, but too few do"));
      }
    }
    return indent(List.copyOf(lines)) + indent(Problem.messages(inventory.problems()));
  }

  public static String indent(List<String> lines) {
    String shown = lines.stream().limit(MOST_LINES).map(line -> "\n  " + line).collect(joining());
    return lines.size() > MOST_LINES
        ? shown + "\n  and " + (lines.size() - MOST_LINES) + " more"
        : shown;
  }

  /** Returns the request's needs, with a number in place of "all". */
  private List<Need> needs(Predicate<LeasableDevice> inService) {
    List<Need> needs = new ArrayList<>(request.needs());
    for (int n = 0; n < needs.size(); n++) {
      Need need = needs.get(n);
      if (need.minimum() == Need.ALL) {
        int count =
            Math.max(1, (int) select(List.of(fits.get(n))).stream().filter(inService).count());
        needs.set(n, new Need(need.type(), count, count, need.conditions()));
      }
    }
    return needs;
  }

  /** Where a renderer can use no card at all, it may as well have any. */
  private boolean isOfUse(Device device) {
    Profile profile = request.profile().orElse(null);
    return profile == null
        || profile.canUse(device)
        || !inventory.types().cards().contains(device.type())
        || leasables.stream()
            .map(LeasableDevice::device)
            .noneMatch(other -> other.type().equals(device.type()) && profile.canUse(other));
  }

  private BitSet withoutLastResort(int need) {
    var discrete = (BitSet) fits.get(need).clone();
    discrete.andNot(lastResorts.get(need));
    return discrete;
  }

  private String absence(String type) {
    if (!inventory.types().resources().containsKey(type)) {
      for (Device device : LeasableDevice.devices(leasables)) {
        if (device.name().equals(type)) {
          return "%s is a device and not a type; write %s,name=%s"
              .formatted(type, device.type(), type);
        }
      }
      return "there is no type \"%s\"; the types are: %s"
          .formatted(type, String.join(", ", inventory.types().resources().keySet()));
    }
    String others =
        inventory.devices().stream()
            .map(leasable -> leasable.device().type())
            .distinct()
            .collect(joining(", "));
    return "no %s is offered here%s"
        .formatted(type, others.isEmpty() ? "" : "; there are devices of type " + others);
  }

  private boolean accepts(LeasableDevice leasable, List<Criterion> own) {
    for (Criterion criterion : own) {
      if (!criterion.accepts(leasable.device())) {
        return false;
      }
    }
    return leasable.missing().isEmpty() && leasable.device().tags().keySet().containsAll(tags);
  }

  private Optional<String> objection(LeasableDevice leasable, List<Criterion> own) {
    Device device = leasable.device();
    Stream<String> missing = leasable.missing().stream().map(reason -> "missing: " + reason);
    Stream<String> unmet =
        own.stream().filter(c -> !c.accepts(device)).map(c -> c.objection(device));
    Stream<String> lacking =
        tags.stream()
            .filter(tag -> !device.tags().containsKey(tag))
            .map(tag -> lack(leasable, tag));
    Stream<String> useless =
        request
            .profile()
            .filter(profile -> !isOfUse(device))
            .map(
                profile ->
                    profile.name()
                        + " cannot use it, as it has no "
                        + String.join(" or ", profile.tags()))
            .stream();
    return Stream.of(missing, unmet, lacking, useless).flatMap(each -> each).findFirst();
  }

  private static String lack(LeasableDevice leasable, String tag) {
    String reason = leasable.lacks().get(tag);
    return "has no tag " + tag + (reason == null ? "" : ": " + reason);
  }

  private List<LeasableDevice> select(List<BitSet> sets) {
    return sets.stream().flatMapToInt(BitSet::stream).mapToObj(leasables::get).toList();
  }
}
