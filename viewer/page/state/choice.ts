import { computed, signal } from "@preact/signals-core";

/** Something that the user chose. */
export interface Choice<T> {
  readonly value: T;
  choose: (value: T) => void;
}

/** A choice that holds while `scope` gives the same, and else is what `initial` gives. */
export function choiceWithin<T>(scope: () => unknown, initial: () => T): Choice<T> {
  const scoped = computed(scope);
  const made = computed(() => (void scoped.value, signal<{ value: T }>()));
  const inForce = computed(() => (made.value.value ?? { value: initial() }).value);
  return {
    get value() {
      return inForce.value;
    },
    choose: (value) => void (made.peek().value = { value }),
  };
}
