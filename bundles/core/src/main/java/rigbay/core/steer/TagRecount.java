package rigbay.core.steer;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rigbay.api.Device;
import rigbay.api.Problem;
import rigbay.core.model.Inventory;
import rigbay.core.model.LeasableDevice;
import rigbay.core.model.ServingResolver;
import rigbay.core.model.TagCounter;
import rigbay.spi.View;

/** Counts a lease's tags again, in another view. No device may lose its card, or a tag, by that. */
final class TagRecount {
  private TagRecount() {}

  /**
   * Returns the devices of a lease from an earlier inventory as a later one would have given them.
   */
  static List<LeasableDevice> in(
      Inventory later,
      Inventory earlier,
      List<LeasableDevice> leasables,
      List<ServingResolver> resolvers) {
    View view = later.view();
    List<String> problems = Problem.messages(later.hardware().problems());
    List<LeasableDevice> moved = new ArrayList<>();
    for (LeasableDevice leasable : leasables) {
      Device device = leasable.device();
      Optional<Device> card = view.find(device, earlier.view());
      if (later.types().isUnlistedCard(device) && !earlier.listsCards() && later.listsCards()) {
        throw new StaleInventoryException(
            device.name() + " was leased while no driver listed a card", List.of(), true);
      } else if (later.types().isUnlistedCard(device) && mayHideCards(later, earlier)) {
        throw new StaleInventoryException(
            "a driver cannot tell whether there is a card to mask",
            later.hardware().failures(),
            false);
      } else if (device.endpoints().isEmpty()) {
        moved.add(leasable);
      } else if (card.isPresent()) {
        moved.add(leasable.with(device.withEndpoints(card.get().endpoints())));
      } else {
        throw new StaleInventoryException(
            "no driver lists " + device.name() + " any more", problems, true);
      }
    }
    for (ServingResolver resolver : resolvers) {
      var counting = new TagCounter(resolver.tag(), moved, view, view, later.declaredTags());
      moved = Steering.require(resolver.call("derive", counting));
      requireTag(resolver.tag(), leasables, moved, "at the job's start,", problems);
    }
    return moved;
  }

  /** Returns the devices with one tag counted in what the drivers list under the job's masks. */
  static List<LeasableDevice> underMasks(
      ServingResolver resolver,
      List<LeasableDevice> leasables,
      Inventory inventory,
      View masked,
      List<String> problems) {
    String tag = resolver.tag();
    var counting =
        new TagCounter(tag, leasables, inventory.view(), masked, inventory.declaredTags());
    List<LeasableDevice> counted =
        new ArrayList<>(Steering.require(resolver.call("count", counting)));
    requireTag(tag, leasables, counted, "under the job's masks,", problems);
    for (int i = 0; i < leasables.size(); i++) {
      // Under its mask a runtime may list a card that it otherwise does not, such as a slice.
      if (!counted.get(i).device().tags().containsKey(tag)) {
        counted.set(i, leasables.get(i));
      }
    }
    return counted;
  }

  /**
   * Returns whether a list may have no card only through trouble that the lease did not allow for.
   */
  private static boolean mayHideCards(Inventory later, Inventory earlier) {
    return !later.listsCards()
        && (later.hardware().isDisturbed()
            || !earlier.hardware().failures().containsAll(later.hardware().failures()));
  }

  private static void requireTag(
      String tag,
      List<LeasableDevice> before,
      List<LeasableDevice> after,
      String when,
      List<String> problems) {
    for (int i = 0; i < before.size(); i++) {
      Device device = before.get(i).device();
      if (device.tags().containsKey(tag) && !after.get(i).device().tags().containsKey(tag)) {
        throw new StaleInventoryException(
            when + " " + device.name() + " has no " + tag + ": " + after.get(i).lacks().get(tag),
            problems,
            false);
      }
    }
  }
}
