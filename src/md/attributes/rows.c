/* rows.c: reads define_attr, and the clauses that set attributes. */
#include "md/attributes/table.h"

Attribute *attribute_find(const Generator *gen, const char *name) {
    VEC_FOR_EACH (attribute, &gen->attribute_table->attributes)
        if (strcmp(attribute->name->text, name) == 0)
            return attribute;
    return NULL;
}

/* (define_attr "type" "alu,load" (const_string "alu")); no values make it a number. */
static void declare(Generator *gen, const Sexp *directive) {
    Context *context = gen->context;
    if (!sexp_expect(context, directive, 1, SEXP_STRING, "a name in quotes") ||
        !sexp_expect(context, directive, 2, SEXP_STRING, "the values in quotes") ||
        !sexp_item(context, directive, 3, "a default")) {
        gen->lacks_foundation = true;
        return;
    }
    Attribute attribute = {.name = directive->items[1], .usual = directive->items[3]};
    const Attribute *earlier = attribute_find(gen, attribute.name->text);
    if (earlier) {
        diag_error(context, attribute.name->loc, "attribute '%s' is defined twice",
                   attribute.name->text);
        diag_note(context, earlier->name->loc, "the first definition is here");
    }
    SexpVec values = sexp_split(&context->arena, directive->items[2], ',');
    VEC_FOR_EACH (value, &values)
        VEC_PUSH(&context->arena, &attribute.values, (*value)->text);
    VEC_PUSH(&context->arena, &gen->attribute_table->attributes, attribute);
}

static bool tests_alternative(const Sexp *x) {
    if ((sexp_is(x, "eq_attr") || sexp_is(x, "attr")) && x->count > 1)
        return strcmp(x->items[1]->text, "alternative") == 0;
    for (uint32_t i = 0; i < x->count; i++)
        if (tests_alternative(x->items[i]))
            return true;
    return false;
}

static void declare_built_in(Generator *gen, const char *name, int64_t usual) {
    Arena *arena = &gen->context->arena;
    if (!attribute_find(gen, name))
        VEC_PUSH(arena, &gen->attribute_table->attributes,
                 (Attribute){.name = sexp_atom(arena, SEXP_STRING, NO_LOC, name),
                             .usual = sexp_integer(arena, NO_LOC, usual)});
}

void gen_read_attributes(Generator *gen) {
    Arena *arena = &gen->context->arena;
    AttributeTable *table = gen->attribute_table = ARENA_NEW(arena, AttributeTable);
    VEC_FOR_EACH (directive, &gen->directives) {
        if (sexp_is(*directive, "define_attr"))
            declare(gen, *directive);
        table->tests_alternative |= tests_alternative(*directive);
    }
    declare_built_in(gen, "length", 0);
    declare_built_in(gen, "cycles", 1);
    declare_built_in(gen, "taken_cycles", 0);
    attributes_row(gen, &(Sexp){.kind = SEXP_LIST}, 0, 0);
}

static bool sets_by_expression(const Sexp *clause) {
    return sexp_is(clause, "set") && clause->count == 3 && sexp_is(clause->items[1], "attr") &&
           clause->items[1]->count == 2;
}

static bool sets_by_alternative(const Sexp *clause) {
    return (sexp_is(clause, "set_attr") || sexp_is(clause, "set_attr_alternative")) &&
           clause->count == 3;
}

bool attributes_is_clause(const Generator *gen, const Sexp *clause) {
    return sets_by_expression(clause) || sets_by_alternative(clause) ||
           (clause->count == 2 && attribute_find(gen, sexp_head(clause)));
}

/* A list of one serves every alternative. Null for "*", which is the default. */
static const Sexp *value_for(Generator *gen, const Sexp *values, unsigned alternative) {
    SexpVec list = {values->items, values->count, values->count};
    if (values->kind == SEXP_STRING)
        list = sexp_split(&gen->context->arena, values, ',');
    if (list.count != 1 && alternative >= list.count) {
        diag_error(gen->context, values->loc, "there is no value for alternative %u", alternative);
        return NULL;
    }
    const Sexp *value = list.items[list.count == 1 ? 0 : alternative];
    return strcmp(value->text, "*") == 0 ? NULL : value;
}

static void apply_clause(Generator *gen, Row *row, const Sexp *clause, unsigned alternative) {
    const Sexp *name = clause->items[0], *value = clause->items[clause->count - 1];
    if (sets_by_expression(clause)) {
        name = clause->items[1]->items[1];
    } else if (sets_by_alternative(clause)) {
        name = clause->items[1];
        value = value_for(gen, value, alternative);
    }
    const Attribute *attribute = attribute_find(gen, name->text);
    if (attribute)
        row->settings[attribute - gen->attribute_table->attributes.items] = value;
    else if (strcmp(name->text, "cost") != 0)
        diag_error(gen->context, name->loc, "no define_attr declares '%s'", name->text);
}

static Name spelling_of(Generator *gen, const Row *row) {
    Buffer text = {0};
    buffer_int(&text, row->alternative);
    for (uint32_t i = 0; i < gen->attribute_table->attributes.count; i++) {
        const Sexp *value = row->settings[i];
        buffer_char(&text, ',');
        if (value && value->kind == SEXP_LIST)
            sexp_print(&text, value);
        else if (value)
            buffer_text(&text, value->text);
    }
    Name spelling = name_intern(&gen->context->names, text.data, text.length);
    buffer_free(&text);
    return spelling;
}

AttributeRow attributes_row(Generator *gen, const Sexp *list, uint32_t first,
                            unsigned alternative) {
    Arena *arena = &gen->context->arena;
    AttributeTable *table = gen->attribute_table;
    Row row = {ARENA_ARRAY(arena, const Sexp *, table->attributes.count),
               table->tests_alternative ? alternative : 0};
    for (uint32_t i = first; i < list->count; i++)
        if (attributes_is_clause(gen, list->items[i]))
            apply_clause(gen, &row, list->items[i], alternative);

    Name spelling = spelling_of(gen, &row);
    if (!map_get(&table->row_of_settings, spelling)) {
        if (table->rows.count == UINT16_MAX)
            diag_fatal(gen->context, list->loc, "attributes are set in more than %d ways",
                       UINT16_MAX);
        VEC_PUSH(arena, &table->rows, row);
        map_put(arena, &table->row_of_settings, spelling, table->rows.count);
    }
    return (AttributeRow)(map_get(&table->row_of_settings, spelling) - 1);
}

void attributes_add_row_for_each_value(Generator *gen) {
    Arena *arena = &gen->context->arena;
    VEC_FOR_EACH (attribute, &gen->attribute_table->attributes) {
        SourceLoc loc = attribute->name->loc;
        VEC_FOR_EACH (value, &attribute->values) {
            Sexp *items[] = {sexp_atom(arena, SEXP_NAME, loc, attribute->name->text),
                             sexp_atom(arena, SEXP_NAME, loc, *value)};
            Sexp *clause = sexp_group(arena, SEXP_LIST, loc, items, COUNT_OF(items));
            attributes_row(gen, sexp_group(arena, SEXP_VECTOR, loc, &clause, 1), 0, 0);
        }
    }
}

uint32_t attributes_row_count(const Generator *gen) {
    return gen->attribute_table->rows.count;
}

bool attributes_guard_value(Generator *gen, SourceLoc loc, const char *condition, int32_t value) {
    if (!condition)
        return false;
    Arena *arena = &gen->context->arena;
    uint16_t number = gen_condition(gen, sexp_atom(arena, SEXP_STRING, loc, condition));
    VEC_PUSH(arena, &gen->guarded_values, (GuardedValue){number, value});
    return number == 0;
}

static uint32_t store_run(Generator *gen, const char *attribute, AttributeSubject subject) {
    const Sexp *name = attribute_find(gen, attribute)->name;
    uint32_t first = gen->guarded_values.count;
    AttributeCases cases = attribute_cases(gen, name, subject);
    VEC_FOR_EACH (one, &cases)
        attributes_guard_value(gen, name->loc, one->condition, (int32_t)one->number);
    return first;
}

void gen_store_attributes(Generator *gen) {
    const AttributeTable *table = gen->attribute_table;
    Arena *arena = &gen->context->arena;
    for (uint32_t row = 0; row < table->rows.count; row++) {
        AttributeSubject subject = {.row = (AttributeRow)row};
        /* An attribute that nothing tests may still be set wrongly. */
        VEC_FOR_EACH (attribute, &table->attributes)
            attribute_cases(gen, attribute->name, subject);
        VEC_PUSH(arena, &gen->row_lengths, store_run(gen, "length", subject));
        VEC_PUSH(arena, &gen->row_cycles, store_run(gen, "cycles", subject));
        VEC_PUSH(arena, &gen->row_taken_cycles, store_run(gen, "taken_cycles", subject));
    }
}
