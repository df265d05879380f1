using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityBridge
{
    /// Makes the objects of the project's files, which Python reads on request. What nothing refers to is not loaded.
    class Loader
    {
        static readonly string[] EngineNamespaces = { "UnityEngine.", "UnityEngine.AI.", "UnityEngine.Playables." };

        // An imported file's main object has its class's ID, times 100,000, for a fileID.
        static readonly Dictionary<string, string> ImportedClasses = new Dictionary<string, string>
        {
            { "2800000", "Texture2D" }, { "4900000", "TextAsset" }, { "8300000", "AudioClip" },
            { "21300000", "Sprite" },
        };

        readonly Map files;
        readonly Dictionary<string, Entity> loaded = new Dictionary<string, Entity>();
        readonly List<KeyValuePair<Entity, Map>> unfilled = new List<KeyValuePair<Entity, Map>>();

        /// `files` has those that came with the request, by GUID.
        public Loader(Map files) { this.files = files; }

        public void LoadScene(string guid)
        {
            BuildHierarchy(guid, true);
            FillAll();
        }

        public Object Load(Map reference, Type type)
        {
            var found = (Object)Resolve(null, reference, type);
            FillAll();
            if (!ReferenceEquals(found, null)) return found;
            Entity.All.Values.OfType<GameObjectState>().ToList().ForEach(each => each.KnownComponents());
            throw Stop.Raise("other", $"the object &{reference.Text("fileID")} does not load as a {type.Name}");
        }

        object Resolve(string home, Map reference, Type type)
        {
            string guid = reference.Text("guid") ?? home, fileId = reference.Text("fileID") ?? "0", key = guid + fileId;
            if (fileId == "0") return null;
            if (!files.ContainsKey(guid)) files[guid] = Python.Ask("file", guid);
            Map file = files.Part(guid), source = file.Part("objects").Get(fileId) as Map;
            if (!loaded.ContainsKey(key))
            {
                string kind = ImportedClasses.ContainsKey(fileId) ? ImportedClasses[fileId] : null;
                if (source == null)
                    loaded[key] = file.Flag("unread") ? Blank(guid, fileId, Narrowed(type, kind)) : null;
                else if (source.ContainsKey("owner")) BuildHierarchy(guid, false);
                else loaded[key] = CreateAsset(guid, fileId, source, type);
            }
            if (!loaded.ContainsKey(key)) ((GameObjectState)loaded[guid + source.Text("owner")]).KnownComponents();
            Object target = loaded.ContainsKey(key) ? loaded[key]?.Self : null;
            if (target?.GetType() == typeof(Object) && type != typeof(Object) && Assemblies.IsUnityType(type))
                throw Lacks.Refusal("the class of an imported asset");
            return type.IsInstanceOfType(target) ? target : null;
        }

        /// Null if the class is not there and Python takes the script for gone.
        static Type ClassOf(string guid, string fileId, Map source)
        {
            Type type = source.Text("class") == "" ? null : Assemblies.Find(source.Text("class"));
            if (type != null && !type.IsAbstract) return type;
            Python.Ask("missing", guid, fileId);
            return null;
        }

        Entity CreateAsset(string guid, string fileId, Map source, Type expected)
        {
            string kind = source.Text("kind"), name = source.Part("fields").Text("m_Name");
            if (kind != "MonoBehaviour") return Blank(guid, fileId, Narrowed(expected, kind), name);
            Type type = ClassOf(guid, fileId, source);
            if (type == null) return null;
            if (source.Items("stub_methods").Count > 0) type = Stubs.Subclass(type, source.Items("stub_methods"));
            var entity = Entity.Add<Entity>(Entity.Construct(type));
            entity.Name = name ?? "";
            unfilled.Add(new KeyValuePair<Entity, Map>(entity, source.Part("fields")));
            return Register(entity, guid, fileId);
        }

        /// An asset's own class, where that is known. The field that refers to it may be of a base class.
        static Type Narrowed(Type expected, string kind)
        {
            Type own = kind == null || kind == expected.Name ? null : EngineClass(kind);
            return own != null && !own.IsAbstract && own.IsSubclassOf(expected) ? own : expected;
        }

        static Type EngineClass(string kind) =>
            EngineNamespaces.Select(prefix => Assemblies.Find(prefix + kind)).FirstOrDefault(each => each != null);

        // A clip or a model exists, although nothing in it can be read. A blank object of the user's would be wrong.
        Entity Blank(string guid, string fileId, Type type, string name = null)
        {
            if (!Assemblies.IsUnityType(type) || type.IsAbstract)
            {
                Python.Ask("missing", guid, fileId);
                return null;
            }
            Entity blank;
            if (type == typeof(GameObject) || typeof(Component).IsAssignableFrom(type))
            {
                var owner = Entity.Blank<GameObjectState>(typeof(GameObject));
                owner.AttachBlank(typeof(Transform));
                owner.HasUnknownParts = true;
                owner.Name = null;
                blank = type == typeof(GameObject) ? (Entity)owner
                    : type == typeof(Transform) ? owner.Components[0] : owner.AttachBlank(type);
            }
            else blank = Entity.Blank<Entity>(type);
            blank.Facts = files.Part(guid);
            bool isMainObject = fileId.EndsWith("00000");
            blank.Name = name ?? (isMainObject ? blank.Facts.Text("name") : null);
            return Register(blank, guid, fileId);
        }

        /// A GameObject comes after its parent, and is followed by its transform and its other components.
        void BuildHierarchy(string guid, bool isScene)
        {
            if (files.Part(guid).Flag("built")) return;
            files.Part(guid)["built"] = "1";
            foreach (var entry in files.Part(guid).Part("objects"))
            {
                Map source = (Map)entry.Value, fields = source.Part("fields");
                if (source.Text("owner") == entry.Key)
                {
                    var made = Entity.Blank<GameObjectState>(typeof(GameObject));
                    made.Name = fields.Text("m_Name") ?? "";
                    made.Tag = fields.Text("m_TagString") ?? made.Tag;
                    made.Layer = (int)fields.Number("m_Layer");
                    made.IsActiveSelf = fields.Text("m_IsActive") != "0";
                    made.IsInScene = isScene;
                    if (source.Text("kind") == "Model") made.HasUnknownParts = true;
                    string parent = source.Text("parent");
                    made.MoveUnder(parent == "0" ? null : (GameObjectState)loaded[guid + parent]);
                    Register(made, guid, entry.Key);
                }
                else if (source.ContainsKey("owner"))
                {
                    var owner = (GameObjectState)loaded[guid + source.Text("owner")];
                    owner.Problem = CatchStop(() => AddComponent(owner, guid, entry.Key, source)) ?? owner.Problem;
                }
            }
        }

        void AddComponent(GameObjectState owner, string guid, string fileId, Map source)
        {
            Map fields = source.Part("fields");
            string kind = source.Text("kind");
            ComponentState made;
            if (kind == "MonoBehaviour")
            {
                Type type = ClassOf(guid, fileId, source);
                if (type == null) return;
                made = owner.AttachScript(type);
                made.Listens &= !source.Flag("stubbed");
                if (source.Number("order") != 0) made.ExecutionOrder = (int)source.Number("order");
                unfilled.Add(new KeyValuePair<Entity, Map>(made, fields));
            }
            else
            {
                Type fallback = owner.Components.Count == 0 ? typeof(Transform) : typeof(Component);
                made = owner.AttachBlank(EngineClass(kind) ?? fallback);
                made.Kind = kind;
                if (made.Self is Transform) ReadTransform(owner, fields);
                if (fields.ContainsKey("color"))
                    (made.Material = Entity.Blank<Entity>(typeof(Material))).Color = Color.white;
            }
            made.IsEnabled = fields.Text("m_Enabled") != "0";
            Register(made, guid, fileId);
        }

        static void ReadTransform(GameObjectState owner, Map fields)
        {
            var reader = new FieldReader(new Map(), null);
            owner.Position = (Vector3)reader.Fill(owner.Position, fields.Part("m_LocalPosition"));
            owner.Rotation = (Quaternion)reader.Fill(owner.Rotation, fields.Part("m_LocalRotation"));
            owner.Scale = (Vector3)reader.Fill(owner.Scale, fields.Part("m_LocalScale"));
        }

        void FillAll()
        {
            for (int i = 0; i < unfilled.Count; i++)
            {
                Entity entity = unfilled[i].Key;
                Map fields = unfilled[i].Value;
                var reader = new FieldReader(
                    fields.Part("references"), (reference, type) => Resolve(entity.File, reference, type));
                Action fill = () => StopOnError(entity.Self.GetType(), () => reader.Fill(entity.Self, fields));
                GameObjectState owner = (entity as ComponentState)?.Owner;
                if (owner == null) fill();
                else owner.Problem = CatchStop(fill) ?? owner.Problem;
            }
            // What an asset refers to is ready before the asset is.
            var assets = unfilled.Select(each => each.Key.Self).OfType<ScriptableObject>();
            foreach (Object asset in assets.Reverse().ToList())
                StopOnError(asset.GetType(), () => Members.Send(asset, "Awake", "OnEnable"));
            unfilled.Clear();
        }

        Entity Register(Entity entity, string guid, string fileId)
        {
            entity.File = guid;
            entity.FileId = long.Parse(fileId);
            return loaded[guid + fileId] = entity;
        }

        static void StopOnError(Type type, Action code)
        {
            try { code(); }
            catch (Exception error) { throw Stop.For(error, type.FullName); }
        }

        /// Gives the stop that the code raises, for later, or null.
        static Stop CatchStop(Action code)
        {
            try { code(); }
            catch (Stop stop)
            {
                Stop.Pending = null;
                return stop;
            }
            return null;
        }
    }
}
