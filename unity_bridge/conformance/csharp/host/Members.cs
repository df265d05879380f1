using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityBridge
{
    /// For a field of an engine struct that Unity saves under another name.
    class SavedAs : Attribute
    {
        public readonly string Key;

        public SavedAs(string key) { Key = key; }
    }

    /// Reflection on the user's classes: what Unity would serialize, and what they declare.
    static class Members
    {
        public const BindingFlags Own =
            BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        static readonly Dictionary<Type, Dictionary<string, FieldInfo>> serialized =
            new Dictionary<Type, Dictionary<string, FieldInfo>>();

        public static FieldInfo Field(object owner, string name)
        {
            FieldInfo field = owner.GetType().GetField(name);
            if (field == null) throw new MissingFieldException(owner.GetType().FullName, name);
            return field;
        }

        public static object Get(object owner, string name) => Field(owner, name).GetValue(owner);

        /// The type and its base classes, the most derived first.
        public static IEnumerable<Type> Lineage(Type type)
        {
            for (; type != null; type = type.BaseType) yield return type;
        }

        /// By their keys in a file.
        public static Dictionary<string, FieldInfo> Serialized(Type type)
        {
            Dictionary<string, FieldInfo> fields;
            if (serialized.TryGetValue(type, out fields)) return fields;
            fields = new Dictionary<string, FieldInfo>();
            foreach (FieldInfo field in Lineage(type).Reverse().SelectMany(owner => owner.GetFields(Own)))
            {
                if (field.IsInitOnly || field.IsNotSerialized) continue;
                string key = field.IsPublic || field.IsDefined(typeof(SerializeField), false)
                    ? field.Name
                    : field.GetCustomAttribute<SavedAs>()?.Key;
                if (key != null && CanSave(ItemType(field.FieldType) ?? field.FieldType)) fields[key] = field;
            }
            return serialized[type] = fields;
        }

        /// Null unless the type is an array or a list.
        public static Type ItemType(Type type)
        {
            if (type.IsArray) return type.GetArrayRank() == 1 ? type.GetElementType() : null;
            bool isList = type.IsGenericType && type.GetGenericTypeDefinition() == typeof(List<>);
            return isList ? type.GetGenericArguments()[0] : null;
        }

        public static bool IsReference(Type type) => typeof(Object).IsAssignableFrom(type);

        public static bool IsInline(Type type) =>
            type.IsSerializable && !type.IsEnum && !type.IsAbstract && !type.IsArray && !IsReference(type)
            && !typeof(Delegate).IsAssignableFrom(type) && !(type.Namespace + ".").StartsWith("System.");

        public static Map Describe(Type type)
        {
            var fields = new Map();
            AddFields(fields, "", type, new List<Type>());
            var ports = new List<object>();
            string title = type.Name;
            foreach (object attribute in type.GetCustomAttributes(true))
            {
                string kind = attribute.GetType().FullName.Replace("Behaviours.Graph.", "").Replace("Attribute", "");
                if (kind == "Task") title = (string)Get(attribute, "Title") ?? title;
                if (kind != "Input" && kind != "Output") continue;
                object side = kind.ToLowerInvariant(), valueType = Convert.ToInt32(Get(attribute, "Type"));
                ports.Add(new[] { side, Get(attribute, "Title"), valueType, Get(attribute, "Order") });
            }
            return new Map { { "title", title }, { "ports", ports }, { "fields", fields } };
        }

        static bool CanSave(Type type) =>
            type.IsPrimitive || type.IsEnum || type == typeof(string) || IsReference(type) || IsInline(type);

        static void AddFields(Map fields, string prefix, Type type, List<Type> around)
        {
            foreach (var field in Serialized(type))
            {
                Type item = ItemType(field.Value.FieldType), held = item ?? field.Value.FieldType;
                string path = prefix + field.Key + (item == null ? "" : "[]");
                if (!IsInline(held)) fields[path] = KindOf(held);
                else if (!around.Contains(held)) AddFields(fields, path + ".", held, new List<Type>(around) { held });
            }
        }

        static string KindOf(Type type)
        {
            switch (Type.GetTypeCode(type))
            {
                case TypeCode.Object: return "reference";
                case TypeCode.Boolean: return "bool";
                case TypeCode.Single: return "float";
                case TypeCode.Double: return "double";
                case TypeCode.String: return "string";
                case TypeCode.Int64: case TypeCode.UInt64: return "long";
                default: return "int";
            }
        }
    }
}
