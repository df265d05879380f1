using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;
using UnityEngine.Serialization;
using Object = UnityEngine.Object;

namespace UnityBridge
{
    /// Fills objects from the text of a file's fields, as Unity does, going by the C# classes alone.
    class Loader
    {
        const int MaxInlineDepth = 10;  // Unity's own limit, which ends a class that holds itself.

        static readonly Dictionary<Type, MethodInfo[]> startUp = new Dictionary<Type, MethodInfo[]>();

        public readonly Dictionary<Object, long> FileIds = new Dictionary<Object, long>();

        readonly Map sources;
        readonly Dictionary<string, Object> objects = new Dictionary<string, Object>();
        readonly List<string> reached = new List<string>();

        /// `sources` has, by fileID, each object's `class` and `fields`.
        public Loader(Map sources) { this.sources = sources; }

        /// The class that was being loaded, if loading threw.
        public string Busy { get; private set; }

        /// Loads an object and all that it refers to. What nothing refers to cannot block a run.
        public Object Load(string fileId)
        {
            Object main = Find(fileId);
            for (int i = 0; i < reached.Count; i++)
            {
                Object target = objects[reached[i]];
                var fields = (Map)((Map)sources[reached[i]])["fields"];
                Busy = target.GetType().FullName;
                target.name = fields.Text("m_Name") ?? "";
                Fill(target, fields, 0);
            }
            foreach (string id in reached)
            {
                Busy = objects[id].GetType().FullName;
                Enable(objects[id]);
            }
            Busy = null;
            return main;
        }

        public static void Enable(Object target)
        {
            Type own = target.GetType();
            if (!startUp.ContainsKey(own))
            {
                startUp[own] = Array.ConvertAll(new[] { "Awake", "OnEnable" }, message => Members.Lineage(own)
                    .Select(type => type.GetMethod(message, Members.Own, null, Type.EmptyTypes, null))
                    .FirstOrDefault(method => method != null));
            }
            foreach (MethodInfo method in startUp[own]) method?.Invoke(target, null);
        }

        public static object Scalar(Type type, string text)
        {
            if (type == typeof(string)) return text;
            if (type == typeof(float)) return (float)Number(text);
            if (type == typeof(double)) return Number(text);
            if (type == typeof(ulong)) return ulong.Parse(text);
            return type.IsEnum ? Enum.ToObject(type, long.Parse(text)) : Convert.ChangeType(long.Parse(text), type);
        }

        // Mono reads -0 as 0, and throws where a number is too large.
        static double Number(string text)
        {
            double size;
            try { size = double.Parse(text.TrimStart('-')); }
            catch (OverflowException) { size = double.PositiveInfinity; }
            return text[0] == '-' ? -size : size;
        }

        Object Find(string fileId)
        {
            Object found;
            if (objects.TryGetValue(fileId, out found)) return found;
            var source = (Map)sources.Get(fileId);
            if (source == null) return null;
            string referrer = Busy;
            Busy = source.Text("class");
            found = objects[fileId] = (Object)Activator.CreateInstance(Assemblies.Find(Busy), true);
            Busy = referrer;
            FileIds[found] = long.Parse(fileId);
            reached.Add(fileId);
            return found;
        }

        object Fill(object target, Map fields, int depth)
        {
            foreach (var entry in Members.Serialized(target.GetType()))
            {
                FieldInfo field = entry.Value;
                object saved = fields.Get(entry.Key) ?? field.GetCustomAttributes<FormerlySerializedAsAttribute>()
                    .Select(former => fields.Get(former.oldName)).FirstOrDefault(value => value != null);
                object initial = field.GetValue(target);
                if (saved == null && initial != null && !Members.IsInline(field.FieldType)) continue;
                try { field.SetValue(target, Read(field.FieldType, saved ?? "", initial, depth)); }
                catch (Exception error) when (error is FormatException || error is OverflowException)
                {
                    throw new UnfitField($"{target.GetType().Name}.{entry.Key} is a {field.FieldType.Name} in C#, "
                        + $"which cannot hold the saved {Json.Write(saved)}");
                }
            }
            (target as ISerializationCallbackReceiver)?.OnAfterDeserialize();
            return target;
        }

        // An absent field is read from empty text, since Unity leaves no string, list or inline class null.
        object Read(Type type, object saved, object initial, int depth)
        {
            if (Members.IsReference(type)) return Reference(type, saved as Map);
            if (Members.ItemType(type) != null) return ReadList(type, saved, depth);
            if (Members.IsInline(type))
            {
                if (depth >= MaxInlineDepth) return initial;
                return Fill(initial ?? Create(type), saved as Map ?? new Map(), depth + 1);
            }
            if (!(saved is string)) throw new FormatException();
            return Scalar(type, (string)saved);
        }

        object Reference(Type type, Map reference)
        {
            long fileId = long.Parse(reference?.Text("fileID") ?? "0");
            if (fileId == 0) return null;
            if (reference.ContainsKey("guid")) return FromAnotherFile(type);
            Object target = Find(fileId.ToString());
            return type.IsInstanceOfType(target) ? target : null;
        }

        // A prefab or a clip counts as one that exists, and is blank. A blank part of a graph would be a wrong one.
        static object FromAnotherFile(Type type)
        {
            if (type.IsAbstract || type.Assembly == Assemblies.Graph || type.Assembly == Assemblies.Vars) return null;
            object blank = Create(type);
            if (blank is Component) ((Component)blank).gameObject = new GameObject();
            return blank;
        }

        object ReadList(Type type, object saved, int depth)
        {
            Type item = Members.ItemType(type);
            if (saved is Map) throw new FormatException();
            List<object> items = saved is string
                ? Unpack(item, (string)saved)
                : ((List<object>)saved).ConvertAll(entry => Read(item, entry, null, depth));
            var array = Array.CreateInstance(item, items.Count);
            for (int i = 0; i < items.Count; i++) array.SetValue(items[i], i);
            return type.IsArray ? array : Activator.CreateInstance(type, array);
        }

        // A list of whole numbers or bools is one run of little-endian hex digits.
        static List<object> Unpack(Type item, string hex)
        {
            if (hex == "") return new List<object>();
            Type plain = item.IsEnum ? Enum.GetUnderlyingType(item) : item;
            if (!plain.IsPrimitive) throw new FormatException();
            int digits = 2 * Buffer.ByteLength(Array.CreateInstance(plain, 1));
            if (hex.Length % digits != 0) throw new FormatException();
            var bytes = new byte[hex.Length / 2];
            for (int i = 0; i < bytes.Length; i++) bytes[i] = Convert.ToByte(hex.Substring(2 * i, 2), 16);
            var numbers = Array.CreateInstance(plain, hex.Length / digits);
            Buffer.BlockCopy(bytes, 0, numbers, 0, bytes.Length);
            return numbers.Cast<object>().Select(number => item.IsEnum ? Enum.ToObject(item, number) : number).ToList();
        }

        static object Create(Type type) =>
            type.GetConstructor(Members.Own, null, Type.EmptyTypes, null)?.Invoke(null)
            ?? System.Runtime.Serialization.FormatterServices.GetUninitializedObject(type);
    }

    class UnfitField : Exception
    {
        public UnfitField(string message) : base(message) { }
    }
}
